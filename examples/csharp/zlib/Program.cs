// zlib compresses a managed array, and .NET's own decoder reads the result.
using System.IO.Compression;
using System.Text;
using static Zlib.Api;

byte[] text = Encoding.UTF8.GetBytes(string.Concat(Enumerable.Repeat("Round and round the ragged rock. ", 1000)));
ulong size = compressBound((ulong)text.Length);
byte[] packed = new byte[size];
if (compress2(packed, ref size, text, (ulong)text.Length, Z_BEST_COMPRESSION) != Z_OK)
    throw new InvalidOperationException("compress2 failed");

var unpacked = new MemoryStream();
new ZLibStream(new MemoryStream(packed, 0, (int)size), CompressionMode.Decompress).CopyTo(unpacked);
Console.WriteLine($"{text.Length} bytes became {size}; they come back the same: {unpacked.ToArray().SequenceEqual(text)}");
