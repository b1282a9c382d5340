using System;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading;
using System.Threading.Tasks;

namespace Reprise.Client
{
    /// <summary>
    /// Posts each request to an address with the call's name added, as in /register/CommitSave. Your
    /// server answers with the register's reply, 401 if nobody is signed in, or 400 if it was
    /// refused.
    /// </summary>
    public sealed class HttpTransport : ITransport
    {
        const string Protobuf = "application/octet-stream";

        readonly HttpClient client;
        readonly string address;

        /// <summary>`client` stays yours, and carries the player's cookie or token.</summary>
        public HttpTransport(HttpClient client, Uri address)
        {
            this.client = client ?? throw new ArgumentNullException(nameof(client));
            this.address = address.AbsoluteUri.TrimEnd('/') + "/";
        }

        /// <summary>A call that takes longer is given up, and tried again.</summary>
        public TimeSpan Deadline { get; set; } = TimeSpan.FromSeconds(15);

        public async Task<byte[]> CallAsync(string name, byte[] request)
        {
            var body = new ByteArrayContent(request);
            body.Headers.ContentType = new MediaTypeHeaderValue(Protobuf);
            // With no return to the calling thread, which may be waiting in Sync.Save.
            using (var deadline = new CancellationTokenSource(Deadline))
            using (var reply = await client.PostAsync(address + name, body, deadline.Token).ConfigureAwait(false))
            {
                var bytes = await reply.Content.ReadAsByteArrayAsync().ConfigureAwait(false);
                if (reply.StatusCode == HttpStatusCode.Unauthorized)
                    throw new CallException(Trouble.SignedOut, Utf8.Decode(bytes));
                if (reply.StatusCode == HttpStatusCode.BadRequest)
                    throw new CallException(Trouble.Refused, Utf8.Decode(bytes));
                reply.EnsureSuccessStatusCode();
                return bytes;
            }
        }
    }
}
