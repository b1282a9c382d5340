"""A network that a test can break, between a port on loopback and a Unix socket."""

import contextlib
import socket
import threading


class Proxy:
    def __init__(self, path):
        self.path = str(path)
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self.port = self.listener.getsockname()[1]
        self.flowing = threading.Event()
        self.flowing.set()
        self.refusing = False
        self.sockets = []
        threading.Thread(target=self.accept, daemon=True).start()

    def stall(self):
        """Connections stay open, and new ones are taken, but nothing passes: not even a close."""
        self.flowing.clear()

    def drop(self):
        """Every connection is cut, and so is each new one."""
        self.refusing = True
        self.flowing.set()
        for end in list(self.sockets):
            cut(end)

    def mend(self):
        self.refusing = False
        self.flowing.set()

    def close(self):
        self.drop()
        cut(self.listener)
        for end in [self.listener, *self.sockets]:
            end.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                threading.Thread(target=self.carry, args=(near,), daemon=True).start()

    def carry(self, near):
        near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with near, socket.socket(socket.AF_UNIX) as far:
            self.sockets += [near, far]
            self.flowing.wait()
            if self.refusing or far.connect_ex(self.path) != 0:
                return
            back = threading.Thread(target=self.pump, args=(far, near), daemon=True)
            back.start()
            self.pump(near, far)
            back.join()

    def pump(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                self.flowing.wait()
                target.sendall(data)
        self.flowing.wait()
        cut(target)


def cut(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
