"""The least game server: it passes a POST to /PLAYER/CALL on to the register."""
import http.server
import threading

import grpc
from serving import NO_PROXY, api

REFUSALS = grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.NOT_FOUND, grpc.StatusCode.OUT_OF_RANGE


class Relay(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        _, player, call = self.path.split("/")
        body = self.rfile.read(int(self.headers["content-length"]))
        if player == "nobody":
            return self.answer(401, b"please sign in")
        if player.startswith("proxy-"):
            return self.answer(int(player[-3:]), b"<h1>Back soon</h1>")
        if player == "stalled":
            self.answer(200, b"", size=9)
            return self.server.ending.wait()
        request = getattr(api, f"{call}Request").FromString(body)
        if call != "GetContent":
            request.player = player
            request.request_id = f"{player}:{request.request_id}"
        method = self.server.channel.unary_unary(f"/reprise.v1.Register/{call}")
        try:
            self.answer(200, method(request.SerializeToString(), timeout=60), is_ours=True)
        except grpc.RpcError as error:
            self.answer(
                400 if error.code() in REFUSALS else 503, error.details().encode(), is_ours=True
            )

    def answer(self, status, body, is_ours=False, size=None):
        self.send_response(status)
        self.send_header("content-length", str(size or len(body)))
        if is_ours:
            self.send_header("reprise-reply", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def start(test, register):
    """Serves for the rest of the test, and returns its URL."""
    server = test.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay))
    server.channel = test.enterContext(grpc.insecure_channel(register, NO_PROXY))
    server.ending = threading.Event()
    threading.Thread(target=server.serve_forever).start()
    test.addCleanup(server.shutdown)
    test.addCleanup(server.ending.set)
    return f"http://127.0.0.1:{server.server_port}"
