"""The .NET back end: IR to a PE file of CIL and metadata."""
