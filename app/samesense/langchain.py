"""A LangChain cache."""
