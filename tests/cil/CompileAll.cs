// Has the JIT compile every C function of an assembly, whether or not a run would reach it.
using System.Reflection;
using System.Runtime.CompilerServices;

var module = Assembly.LoadFrom(args[0]).ManifestModule;
foreach (var type in module.GetTypes())
    if (type.Name.StartsWith("<C>"))
        foreach (var method in type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
            RuntimeHelpers.PrepareMethod(method.MethodHandle);
