"""The workbench as static files, in which a browser runs this same Python under Pyodide."""
