#nullable enable
using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.Net.Sockets;
using System.Threading;

namespace Footwork.Core
{
    /// <summary>The thread that empties the backlog into the live link or, while there is none, into files.</summary>
    internal sealed class Output
    {
        private const int RestMilliseconds = 10;
        private const int RetryMilliseconds = 1000;
        private const int CloseMilliseconds = 2000;
        private const int MaxInbox = 64;

        private readonly Destination destination;
        private readonly Action<string> say;
        private readonly Action<string> warn;
        private readonly Action<Message> take;
        private readonly Thread thread;
        private readonly Stopwatch sinceTry = new();
        private Backlog backlog;
        private Link? link;
        private FileStream? file;
        private bool wantsLink;
        private volatile bool isClosing;

        public Output(Destination destination, Backlog backlog, Action<string> say, Action<string> warn)
        {
            (this.destination, this.backlog, this.say, this.warn) = (destination, backlog, say, warn);
            wantsLink = destination.File == null;
            take = Take;
            thread = new Thread(Run) { IsBackground = true, Name = "Footwork" };
            thread.Start();
        }

        public ConcurrentQueue<Message> Inbox { get; } = new();

        public bool IsRunning => thread.IsAlive;

        public void Close()
        {
            isClosing = true;
            if (!thread.Join(CloseMilliseconds))
            {
                warn("the end of the trace has not been written yet, and may be lost.");
            }
        }

        private void Run()
        {
            try
            {
                try
                {
                    while (Step())
                    {
                        Thread.Sleep(RestMilliseconds);
                    }
                }
                finally
                {
                    link?.Dispose();
                    CloseFile();
                }
            }
            catch (Exception error)
            {
                // Left unhandled, it could end the game.
                warn($"recording has stopped: {error.Message}");
            }
        }

        private bool Step()
        {
            // Read before the lines are taken, so that none can be added behind them.
            bool isLast = isClosing;
            Backlog? next = backlog.Next;
            ReadOnlySpan<byte> lines = backlog.Take();
            if (!Send(lines) && !lines.IsEmpty)
            {
                Save(lines);
            }
            if (next != null)
            {
                CloseFile();
                backlog = next;
            }
            return !isLast || next != null;
        }

        private bool Send(ReadOnlySpan<byte> lines)
        {
            try
            {
                if (link == null && !lines.IsEmpty)
                {
                    Connect();
                }
                if (link == null)
                {
                    return false;
                }
                if (link.Receive(take) && wantsLink)
                {
                    link.Stream.Write(lines);
                    return true;
                }
            }
            catch (Exception error) when (error is IOException or SocketException)
            {
                // A listener that has stopped reading would swallow the start of every new connection.
                wantsLink &= error.InnerException is not SocketException { SocketErrorCode: SocketError.TimedOut or SocketError.WouldBlock };
            }
            warn("the live link is lost.");
            link?.Dispose();
            link = null;
            sinceTry.Restart();
            return false;
        }

        private void Connect()
        {
            if (!wantsLink || (sinceTry.IsRunning && (isClosing || sinceTry.ElapsedMilliseconds < RetryMilliseconds)))
            {
                return;
            }
            link = Link.Connect(destination.Address, destination.Port);
            sinceTry.Restart();
            if (link != null)
            {
                Open(link.Stream);
                CloseFile();
                say($"recording to {destination.Address}:{destination.Port}");
            }
        }

        private void Take(Message message)
        {
            if (message.Field("type") == "error")
            {
                wantsLink = false;
                warn($"the listener turned the game away: {message.Field("text")}");
            }
            else if (message.Field("type") == "set" && Inbox.Count < MaxInbox)
            {
                Inbox.Enqueue(message);
            }
        }

        private void Save(ReadOnlySpan<byte> lines)
        {
            if (file == null)
            {
                file = destination.CreateFile();
                Open(file);
                say($"recording to {file.Name}");
            }
            file.Write(lines);
            file.Flush();
            if (file.Position >= destination.FileBytes)
            {
                CloseFile();
            }
        }

        private void Open(Stream stream)
        {
            foreach (byte[] line in backlog.Opening())
            {
                stream.Write(line);
            }
        }

        private void CloseFile()
        {
            file?.Dispose();
            file = null;
        }
    }
}
