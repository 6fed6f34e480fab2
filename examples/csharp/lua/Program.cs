// Lua calls back into C#, and a Lua error leaves the callback through its finally block.
using Anycc.Runtime;
using Lua;
using static Lua.Api;

CPtr<lua_State> lua = luaL_newstate();
luaL_openlibs(lua);

var stock = new Dictionary<string, int> { ["apples"] = 12, ["pears"] = 3 };
FuncPtr<lua_CFunction> count = new(state =>
{
    string fruit = luaL_checklstring(state, 1, default).AsString();
    try
    {
        if (!stock.TryGetValue(fruit, out int amount))
            return luaL_error(state, "we have no %s", fruit);
        lua_pushinteger(state, amount);
        return 1;
    }
    finally
    {
        Console.WriteLine($"C# was asked about {fruit}");
    }
});
lua_pushcclosure(lua, count, 0);
lua_setglobal(lua, "count");

const string script = """
    local _, complaint = pcall(count, "plums")
    return string.format("%d pieces of fruit, and %s", count("apples") + count("pears"), complaint)
    """;
int status = luaL_loadstring(lua, script);
if (status == LUA_OK)
    status = lua_pcallk(lua, 0, 1, 0, 0, default);
Console.WriteLine(lua_tolstring(lua, -1, default).AsString());

lua_close(lua);
count.Free();
return status;
