using System;
using System.Runtime.Loader;

static class WithPlugins
{
    /// <summary>Each load context has its own copy of a library's globals, though they all map one file.</summary>
    public static void Copies()
    {
        Sqlite.Api.sqlite3_soft_heap_limit64(5);
        for (long limit = 1000; limit < 1003; limit++)
        {
            var context = new AssemblyLoadContext(null, isCollectible: true);
            var api = context.LoadFromAssemblyPath(typeof(Sqlite.Api).Assembly.Location).GetType("Sqlite.Api");
            var exchange = api.GetMethod("sqlite3_soft_heap_limit64").CreateDelegate<Func<long, long>>();
            Console.WriteLine($"{exchange(limit)} {exchange(0)}");
            context.Unload();
        }
    }
}
