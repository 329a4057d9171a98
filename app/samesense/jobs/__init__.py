"""What users come for. Each job is built on the engine."""
