// Uses demo.h from C#. WIDE is defined for the wide set, which must need no unsafe code.
using System;
using System.Threading;
using Anycc.Runtime;
using Demo;
#if DYNAMIC
using Long = System.IntPtr;
using Size = System.UIntPtr;
#else
using Long = System.Int32;
using Size = System.UInt32;
#endif

static class Host
{
    static void Check<T>(T found, T expected, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
    {
        if (!found.Equals(expected)) Console.WriteLine("line " + line + ": " + found + ", not " + expected);
    }

    static void Main()
    {
        Values();
        Texts();
        Buffers();
        Pointers();
        Callbacks();
        Console.WriteLine("done");
    }

    static void Values()
    {
        const uint mask = Api.DEMO_MASK;
        Check(mask, 0x80000008);
        Check(Api.DEMO_VERSION, "1.2 é");
        Check(Api.DEMO_HALF, 0.5);
        Check(Api.BLUE, 6);
        Check(Api.add(right: 2, left: 40), 42);
        Check(Api.calls++, 101);
        Check(Api.calls, 102);
        Check((long)Api.twice((Long)(-21)), -42);
        Check(Api.negate(200, true), (byte)56);
        Check(Api.negate(200, false), (byte)200);
        Check(Api.next_colour(colour.GREEN), colour.BLUE);
        Check(Api.flip(new point { x = 1, y = 2 }).x, 2);
        Api.own = 8;
        var other = new Thread(() => Check(Api.own, 7));
        other.Start();
        other.Join();
        Check(Api.own, 8);
    }

    static void Texts()
    {
        Check((int)Api.length((string)null), 99);
        Check((int)Api.length("abcdef"u8.Slice(1, 3)), 3);
        Check((int)Api.length(""u8), 0);
        // Short copies are on the stack and long ones on the heap.
        for (int size = 0; size < 300; size++)
        {
            Check((int)Api.length(new string('€', size)), 3 * size);
            Check((int)Api.length(System.Text.Encoding.UTF8.GetBytes(new string('x', size))), size);
        }
        var kept = CPtr<byte>.FromString("héllo");
        Check($"{kept.AsString()} {kept.AsString(3)} {kept + 6 - kept}", "héllo hé 6");
        kept.Free();
        Check(CPtr<byte>.FromString(null).AsString(0) == null, true);
    }

#if WIDE
    static void Buffers()
#else
    static unsafe void Buffers()
#endif
    {
        var bytes = new byte[4];
        Api.reverse(new Span<byte>(bytes, 1, 3), "abc"u8, 3);
        Check(string.Join(" ", bytes), "0 99 98 97");
        Check(Api.reverse(new byte[0], ""u8, 0), 2);
        Check(Api.reverse(default(Span<byte>), default, 0), 0);
        int quotient = 0, remainder = 0;
        Api.divide(7, 2, ref quotient, default);
        Api.divide(9, 5, default, ref remainder);
        Check(quotient * 10 + remainder, 34);
        Check(Api.is_special(Api.DEMO_NOWHERE, Api.DEMO_NO_ORDER), true);
        Check((int)Api.length(default), 99);
        Check((int)Api.length(null), 99);
    }

#if WIDE
    static void Pointers()
    {
        CPtr<counter> made = default;
        Check((int)Api.DEMO_WORD, 8);
#else
    static unsafe void Pointers()
    {
        counter* made = null;
        Check((int)Api.DEMO_WORD, IntPtr.Size);
#endif
        Api.make_counter(ref made, 3);
        Check(Api.count(made) + Api.count(made), 7);
        Check(((CPtr<byte>)Api.greeting()).AsString(), "héllo");
        Check(Api.primes[3], (short)7);

        var records = CPtr<record>.Allocate(2);
        Api.fill(records + 1);
        Api.fill(records);
        record r = records[1];
        Check($"{r.id} {r.big} {r.ratio * 4} {r.sizes[1]} {r.name[2]}", "1 1099511627776 1 5 99");
        Check($"{r.small} {r.negative} {r.low} {r.corner.x}", "5 -300 7 8");
        Check(((VoidPtr)r.data).Address, (records + 1).Address);
        r.negative = -2;
        r.small = 1;
        r.sizes[2] = (Size)1000;
        r.corner.y = 20000;
        Check(Api.checksum(r), (1L << 40) + 1 + 1000 + 'd' + 1 - 2 + 20000);
        records.Free();

        var trees = CPtr<tree>.Allocate(2);
        trees[0].next = trees + 1;
        Check(Api.depth(trees), 2);
        Check(trees - (trees + 2), -2);

        var text = CPtr<byte>.Allocate(64);
        Api.format(text, "%d %s %.1f %lld %s", -5, "é", 2.5, 1L << 40, (CPtr<byte>)Api.greeting());
        Check(text.AsString(), "-5 é 2.5 1099511627776 héllo");
    }

#if WIDE
    static void Callbacks()
    {
#else
    static unsafe void Callbacks()
    {
#endif
        int[] items = { 3, 1, 2 };
        for (int sign = -1; sign <= 1; sign += 2)
        {
            int captured = sign;
            FuncPtr<compare> by = new((a, b) => captured * (((CPtr<int>)(VoidPtr)a).Value - ((CPtr<int>)(VoidPtr)b).Value));
            Api.sort(ref items[0], (Size)3, by);
            Check(string.Join("", items), sign < 0 ? "321" : "123");
            by.Free();
        }
        FuncPtr<mover> step = new((from, by) => new point { x = from.x + (int)(by * 2), y = from.y * 2 });
        point end = Api.walk(step, 3);
        Check(end.x * 100 + end.y, 908);

        var numbers = CPtr<int>.Allocate(2);
        numbers[0] = 9;
#if WIDE
        Check(Api.ascending().AsDelegate()(numbers, numbers + 1), 9);
#else
        Check(Api.ascending()(numbers, numbers + 1), 9);
        Check(Api.protect(&FailWithFour), 4);
#endif

        string trail = "";
        Check(Protect(() =>
        {
            try { Api.fail(5); trail += "never"; }
            finally { trail += "finally" + Protect(() => Api.fail(6)); }
        }), 5);
        Check(trail, "finally6");
        Check(Protect(() => { }), 0);
        try { Protect(() => throw new FormatException()); }
        catch (FormatException) { trail = "passed through"; }
        Check(trail, "passed through");
    }

    static void FailWithFour() => Api.fail(4);

    static int Protect(protect_body body) => Api.protect(new FuncPtr<protect_body>(body));
}
