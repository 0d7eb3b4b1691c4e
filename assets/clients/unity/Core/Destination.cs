#nullable enable
using System;
using System.IO;
using System.Linq;

namespace Footwork.Core
{
    /// <summary>Where a trace goes: to the named file, or else to the live link, or else to the folder.</summary>
    internal sealed class Destination
    {
        public string? File { get; set; }
        public string Address { get; set; } = "";
        public int Port { get; set; }
        public string Folder { get; set; } = "";

        /// <summary>The most that the folder's traces take together.</summary>
        public long FolderBytes { get; set; } = 1L << 30;

        /// <summary>The size at which the next file is begun.</summary>
        public long FileBytes => File == null ? FolderBytes / 4 : long.MaxValue;

        /// <summary>Never replaces a file: play.jsonl is followed by play-2.jsonl.</summary>
        public FileStream CreateFile()
        {
            string wanted = Path.GetFullPath(
                File ?? Path.Combine(Folder, FormattableString.Invariant($"play-{DateTime.Now:yyyyMMdd-HHmmss-fff}.jsonl")));
            DirectoryInfo folder = Directory.CreateDirectory(Path.GetDirectoryName(wanted));
            if (File == null)
            {
                MakeRoom(folder);
            }
            string path = wanted;
            for (int number = 2; System.IO.File.Exists(path); number++)
            {
                path = $"{Path.ChangeExtension(wanted, null)}-{number}{Path.GetExtension(wanted)}";
            }
            return new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read);
        }

        // Only files that still have the name they were given, so renaming one keeps it.
        private void MakeRoom(DirectoryInfo folder)
        {
            long total = FileBytes;
            foreach (FileInfo old in folder.GetFiles("play-????????-??????-???.jsonl").OrderByDescending(it => it.LastWriteTimeUtc))
            {
                total += old.Length;
                try
                {
                    if (total > FolderBytes)
                    {
                        old.Delete();
                    }
                }
                catch (Exception error) when (error is IOException or UnauthorizedAccessException)
                {
                    // It is open elsewhere, and goes next time.
                }
            }
        }
    }
}
