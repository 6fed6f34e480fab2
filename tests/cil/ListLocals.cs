// Prints the named locals of an assembly's methods, as .NET's own reader finds them in its PDB file.
using System;
using System.IO;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

var module = Assembly.LoadFrom(args[0]).ManifestModule;
var pdb = MetadataReaderProvider.FromPortablePdbStream(File.OpenRead(Path.ChangeExtension(args[0], "pdb")));
var reader = pdb.GetMetadataReader();
foreach (var handle in reader.LocalScopes)
{
    var scope = reader.GetLocalScope(handle);
    var method = module.ResolveMethod(MetadataTokens.GetToken(scope.Method));
    foreach (var variable in scope.GetLocalVariables())
    {
        var local = reader.GetLocalVariable(variable);
        var type = method.GetMethodBody().LocalVariables[local.Index].LocalType;
        Console.WriteLine($"{method.Name}:{reader.GetString(local.Name)}:{type.Name}");
    }
}
