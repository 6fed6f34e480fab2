// Each way, .NET's own zlib is the other side.
using System;
using System.IO;
using System.IO.Compression;
using System.Runtime.CompilerServices;
using Anycc.Runtime;
using Zlib;
using static Zlib.Api;

static class WithZlib
{
    static readonly byte[] Sample = File.ReadAllBytes(typeof(z_stream).Assembly.Location);

    public static void Buffers()
    {
        ulong size = compressBound((ulong)Sample.Length);
        var packed = new byte[size];
        int status = compress2(packed, ref size, Sample, (ulong)Sample.Length, Z_BEST_COMPRESSION);
        var unpacked = new MemoryStream();
        new ZLibStream(new MemoryStream(packed, 0, (int)size), CompressionMode.Decompress).CopyTo(unpacked);
        Console.WriteLine($"{status == Z_OK} {unpacked.ToArray().AsSpan().SequenceEqual(Sample)}");
        Console.WriteLine($"{crc32(0, "123456789"u8, 9):x}");
    }

    public static void Stream()
    {
        var packed = new MemoryStream();
        using (var packer = new ZLibStream(packed, CompressionLevel.Fastest, true)) packer.Write(Sample);
        CPtr<byte> input = CPtr<byte>.Allocate(packed.Length), window = CPtr<byte>.Allocate(1000);
        packed.ToArray().CopyTo(input.AsSpan((int)packed.Length));

        int live = 0;
        var stream = CPtr<z_stream>.Allocate(1);
        stream.Value = new z_stream
        {
            next_in = input,
            avail_in = (uint)packed.Length,
            zalloc = new((_, count, size) => { live++; return CPtr<byte>.Allocate((long)count * size); }),
            zfree = new((_, block) => { live--; ((CPtr<byte>)block).Free(); }),
        };
        int status = inflateInit_(stream, ZLIB_VERSION, Unsafe.SizeOf<z_stream>());
        var unpacked = new MemoryStream();
        while (status == Z_OK)
        {
            stream.Value.next_out = window;
            stream.Value.avail_out = 1000;
            status = inflate(stream, Z_NO_FLUSH);
            unpacked.Write(window.AsSpan(1000 - (int)stream.Value.avail_out));
        }
        Console.WriteLine($"{status == Z_STREAM_END} {unpacked.ToArray().AsSpan().SequenceEqual(Sample)} {live}");
        inflateEnd(stream);
        Console.WriteLine(live);
    }
}
