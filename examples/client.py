#!/usr/bin/python3
"""Verifies a save and fights a bout, knowing nothing but the .proto files.

    apt install python3-grpcio python3-protobuf protobuf-compiler-grpc
    reprise serve &
    examples/client.py 127.0.0.1:7420
"""
import importlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import grpc

PROTO = Path(__file__).resolve().parent.parent / "proto"
LOG = '{"tick": 0, "command": {"start": {"activity": "copper-vein"}}}'
EVENING = 1_767_297_600  # 2026-01-01T20:00:00Z


def generate_stubs() -> tuple[Any, Any]:
    """Returns the messages and the stubs. A real project would keep them."""
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(
            ["protoc", f"-I{PROTO}", f"--python_out={out}", f"--grpc_out={out}"]
            + [f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"]
            + ["reprise/v1/replay.proto", "reprise/v1/simulator.proto"],
            check=True,
        )
        sys.path.insert(0, out)
        return (
            importlib.import_module("reprise.v1.simulator_pb2"),
            importlib.import_module("reprise.v1.simulator_pb2_grpc"),
        )


def main(address: str) -> None:
    api, stubs = generate_stubs()
    # It spreads calls over healthy replicas, and retries them. These need no store.
    config = json.loads((PROTO / "reprise/service_config.json").read_text())
    config["healthCheckConfig"]["serviceName"] = "reprise.v1.Simulator"
    channel = grpc.insecure_channel(
        address, [("grpc.service_config", json.dumps(config)), ("grpc.enable_http_proxy", 0)]
    )
    simulator = stubs.SimulatorStub(channel)

    trusted = simulator.NewSave(
        api.NewSaveRequest(
            game="idle", seed=7, now={"seconds": EVENING}, reply_form="PAYLOAD_FORM_JSON"
        )
    ).save
    # This stands for the player's device, which mines for five minutes.
    played = simulator.Simulate(
        api.SimulateRequest(save=trusted, log={"json": LOG}, ticks=3000)
    ).save
    forged = json.loads(played.json)
    forged["state"]["bank"]["copper-ore"] = 9999

    for name, claim in ("honest", played.json), ("forged", json.dumps(forged)):
        reply = simulator.VerifySave(
            api.VerifySaveRequest(
                save=trusted,
                log={"json": LOG},
                claim={"json": claim},
                now={"seconds": EVENING + 300},
            )
        )
        print(f"{name}:", enum_name(reply, "verdict"))
        for field in reply.mismatches:
            print(f"  {field.path}: claimed {field.claimed}, really {field.simulated}")

    # Whatever the verdict, reply.save is the true save: the one to store.
    rival = api.Fighter(attack=13, strength=11, defence=7, swing_ticks=36, max_hp=11)
    bout = simulator.ResolveBout(
        api.ResolveBoutRequest(caller_save=reply.save, called=rival, seed=42)
    )
    print(f"bout: {enum_name(bout, 'winner')} wins on tick {bout.ticks}")


def enum_name(message: Any, field: str) -> str:
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    return str(values[getattr(message, field)].name)


if __name__ == "__main__":
    try:
        main(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7420")
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
