using System;
using System.Threading;
using Anycc.Runtime;
using Lua;
using static Lua.Api;

static class WithLua
{
    static CPtr<lua_State> Open()
    {
        var state = luaL_newstate();
        luaL_openlibs(state);
        return state;
    }

    static void Define(CPtr<lua_State> state, string name, lua_CFunction body)
    {
        lua_pushcclosure(state, body, 0);
        lua_setglobal(state, name);
    }

    static string Text(CPtr<lua_State> state, int index) => lua_tolstring(state, index, default).AsString();

    /// <summary>What the script returns, or its error.</summary>
    static string Run(CPtr<lua_State> state, string script)
    {
        if (luaL_loadstring(state, script) == LUA_OK) lua_pcallk(state, 0, 1, 0, 0, default);
        string outcome = Text(state, -1);
        lua_settop(state, -2);
        return outcome;
    }

    public static void Errors()
    {
        var lua = Open();
        Define(lua, "refuse", state =>
        {
            try { return luaL_error(state, "no %s, %d times", Text(state, 1), 3); }
            finally { Console.WriteLine("finally of refuse, " + Run(state, "return select(2, pcall(error, 'inner'))")); }
        });
        Define(lua, "call", state =>
        {
            try { lua_callk(state, 0, 0, 0, default); return 0; }
            finally { Console.WriteLine("finally of call"); }
        });
        Console.WriteLine(Run(lua, "return select(2, pcall(refuse, 'tea'))"));
        Console.WriteLine(Run(lua, "call(function() call(function() error('deep', 0) end) end)"));
        Console.WriteLine(Run(lua, "return 6 * 7"));
    }

    public static void Yields()
    {
        var lua = Open();
        int finished = 0;
        Define(lua, "pause", state =>
        {
            try { return lua_yieldk(state, 1, 0, default); }
            finally { finished++; }
        });
        string script = "local sum = 0; for n in coroutine.wrap(function() for i = 1, 10 do pause(i) end end) do "
            + "sum = sum + n end; return sum";
        Console.WriteLine($"{Run(lua, script)} {finished}");
    }

    /// <summary>The way to turn a callback's exceptions into Lua's errors, which leaves Lua's own jumps alone.</summary>
    public static void Exceptions()
    {
        var lua = Open();
        Define(lua, "parse", state =>
        {
            try
            {
                lua_pushinteger(state, long.Parse(luaL_checklstring(state, 1, default).AsString()));
                return 1;
            }
            catch (Exception error) when (error is not LongJumpException)
            {
                return luaL_error(state, "%s", error.GetType().Name);
            }
        });
        foreach (string argument in new[] { "'12'", "'twelve'", "{}" })
            Console.WriteLine(Run(lua, $"return select(2, pcall(parse, {argument}))"));
    }

    public static void Threads()
    {
        var outcomes = new string[4];
        var threads = new Thread[outcomes.Length];
        for (int i = 0; i < threads.Length; i++)
        {
            int own = i;
            threads[i] = new Thread(() =>
            {
                var lua = Open();
                Define(lua, "refuse", state => luaL_error(state, "%d", own));
                outcomes[own] = Run(lua, """
                    local sum = 0
                    for i = 1, 500 do
                        sum = sum + select(2, pcall(refuse)) + #select(2, pcall(error, ('x'):rep(i)))
                    end
                    return sum
                    """);
                lua_close(lua);
            });
            threads[i].Start();
        }
        foreach (var thread in threads) thread.Join();
        Console.WriteLine(string.Join(" ", outcomes));
    }

    /// <summary>Lua's longjmp passes through the C frames of another library.</summary>
    public static void AcrossLibraries()
    {
        var lua = Open();
        var db = WithSqlite.Open();
        Define(lua, "query", state => Sqlite.Api.sqlite3_exec(db, Text(state, 1),
            new((_, _, values, _) => luaL_error(state, "row %s", values[0])), default, default));
        Console.WriteLine(Run(lua, "return select(2, pcall(query, 'select 6 * 7'))"));
    }
}
