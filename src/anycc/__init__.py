"""anycc: a C compiler that writes pure managed .NET assemblies."""
