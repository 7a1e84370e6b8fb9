"""Running a written module with wasmtime, which nothing outside this folder imports."""
