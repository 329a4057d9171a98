"""The jobs, such as scoring a sheet or finding duplicates. Routes and commands both call these."""
