using System;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading;
using System.Threading.Tasks;

namespace Reprise.Client
{
    /// <summary>
    /// Posts each request to an address with the call's name added, as in /register/CommitSave. Your server answers
    /// 401 if nobody is signed in. Otherwise it sets the header Reprise-Reply, and answers 200 with the register's
    /// reply, or 400 if the register refused.
    /// </summary>
    public sealed class HttpTransport : ITransport
    {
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

        // Nothing here returns to the calling thread, which may be waiting in Sync.Save.
        public async Task<byte[]> CallAsync(string name, byte[] request)
        {
            using (var ending = new CancellationTokenSource())
            {
                // Mono's older handler ignores a cancellation once the headers have come.
                var call = PostAsync(name, request, ending.Token);
                var first = await Task.WhenAny(call, Task.Delay(Deadline, ending.Token)).ConfigureAwait(false);
                ending.Cancel();
                if (first != call) throw new TimeoutException($"{name} was not answered in time");
                return await call.ConfigureAwait(false);
            }
        }

        async Task<byte[]> PostAsync(string name, byte[] request, CancellationToken ending)
        {
            var body = new ByteArrayContent(request);
            body.Headers.ContentType = new MediaTypeHeaderValue("application/octet-stream");
            using (var reply = await client.PostAsync(address + name, body, ending).ConfigureAwait(false))
            {
                var bytes = await reply.Content.ReadAsByteArrayAsync().ConfigureAwait(false);
                if (reply.StatusCode == HttpStatusCode.Unauthorized)
                    throw new CallException(Trouble.SignedOut, Utf8.Decode(bytes));
                // A proxy's own page or refusal must not pass for the register's, which would cost the player's log.
                if (!reply.Headers.Contains("Reprise-Reply"))
                    throw new HttpRequestException($"status {(int)reply.StatusCode} came with no header Reprise-Reply");
                if (reply.StatusCode == HttpStatusCode.BadRequest)
                    throw new CallException(Trouble.Refused, Utf8.Decode(bytes));
                reply.EnsureSuccessStatusCode();
                return bytes;
            }
        }
    }
}
