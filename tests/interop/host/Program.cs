// Real libraries, all in one process, used without unsafe code. Runs the public method that its argument names.
using System;

static class Program
{
    static void Main(string[] arguments)
    {
        string[] names = arguments[0].Split('.');
        Type.GetType(names[0]).GetMethod(names[1]).CreateDelegate<Action>()();
    }
}
