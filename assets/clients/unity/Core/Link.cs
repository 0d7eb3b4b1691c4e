#nullable enable
using System;
using System.IO;
using System.Net.Sockets;
using System.Text;

namespace Footwork.Core
{
    /// <summary>One connection to Footwork. It blocks, so the game's thread never calls it.</summary>
    internal sealed class Link : IDisposable
    {
        // Windows takes seconds to report a closed port.
        private const int ConnectMilliseconds = 500;
        private const int SendMilliseconds = 5000;
        private const int LingerMilliseconds = 500;
        private const int MaxLineBytes = 1 << 20;

        private readonly Socket socket;
        private readonly byte[] chunk = new byte[4096];
        private readonly MemoryStream line = new();

        private Link(Socket socket)
        {
            this.socket = socket;
            Stream = new NetworkStream(socket);
        }

        public Stream Stream { get; }

        /// <summary>Null if nothing listens.</summary>
        public static Link? Connect(string address, int port)
        {
            var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                if (socket.ConnectAsync(address, port).Wait(ConnectMilliseconds))
                {
                    socket.NoDelay = true;
                    socket.SendTimeout = SendMilliseconds;
                    socket.ReceiveTimeout = LingerMilliseconds;
                    return new Link(socket);
                }
            }
            catch (Exception error) when (error is AggregateException or SocketException or IOException or ArgumentException)
            {
                // The caller records to a file instead.
            }
            socket.Dispose();
            return null;
        }

        /// <summary>Hands over the lines that have come. False once Footwork has hung up.</summary>
        public bool Receive(Action<Message> take)
        {
            if (!socket.Poll(0, SelectMode.SelectRead))
            {
                return true;
            }
            int count = Stream.Read(chunk, 0, chunk.Length);
            foreach (byte next in chunk.AsSpan(0, count))
            {
                line.WriteByte(next);
                if (next == '\n')
                {
                    take(new Message(Encoding.UTF8.GetString(line.ToArray())));
                    line.SetLength(0);
                }
            }
            return count > 0 && line.Length < MaxLineBytes;
        }

        public void Dispose()
        {
            try
            {
                // Closing with bytes unread resets the connection, which would lose the last frames.
                socket.Shutdown(SocketShutdown.Send);
                socket.Receive(chunk);
            }
            catch (SocketException)
            {
                // It has gone already.
            }
            Stream.Dispose();
            socket.Dispose();
            line.Dispose();
        }
    }
}
