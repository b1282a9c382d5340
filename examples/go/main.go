// Verifies a save and commits one, as a game server in Go would. README.md says how to build it.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/local"
	"google.golang.org/protobuf/types/known/timestamppb"

	reprisev1 "example/reprise/v1"
)

const mineCopper = `{"tick": 0, "command": {"start": {"activity": "copper-vein"}}}`

// upload is what a player's device sends: its commands, and the save that it says they led to.
type upload struct {
	requestID string // The same on every retry.
	device    string
	counter   uint64 // Of the head that it played from.
	log       *reprisev1.Payload
	claim     *reprisev1.Payload
}

// verify is for a server that keeps saves itself. It stores the reply's save, whatever the verdict.
func verify(ctx context.Context, simulator reprisev1.SimulatorClient, trusted *reprisev1.Payload, sent upload) (*reprisev1.VerifySaveResponse, error) {
	return simulator.VerifySave(ctx, &reprisev1.VerifySaveRequest{
		Save:  trusted,
		Log:   sent.log,
		Claim: sent.claim,
	})
}

// commit leaves that to the register. The player comes from the session, and never from the device.
func commit(ctx context.Context, register reprisev1.RegisterClient, player string, sent upload) (*reprisev1.CommitSaveResponse, error) {
	return register.CommitSave(ctx, &reprisev1.CommitSaveRequest{
		RequestId: player + ":" + sent.requestID,
		Player:    player,
		Device:    sent.device,
		Counter:   sent.counter,
		Log:       sent.log,
		Claim:     sent.claim,
	})
}

// play stands for the device, which mines for five minutes.
func play(ctx context.Context, simulator reprisev1.SimulatorClient, head *reprisev1.Head) (upload, error) {
	commands := &reprisev1.Payload{Form: &reprisev1.Payload_Json{Json: mineCopper}}
	played, err := simulator.Simulate(ctx, &reprisev1.SimulateRequest{
		Save:   head.Save,
		Player: &reprisev1.SimulateRequest_Log{Log: commands},
		Ticks:  3000,
	})
	return upload{newID(), "phone", head.Counter, commands, played.GetSave()}, err
}

func newID() string {
	var id [16]byte
	if _, err := rand.Read(id[:]); err != nil {
		log.Fatal(err)
	}
	return fmt.Sprintf("%x", id)
}

func run(ctx context.Context, connection *grpc.ClientConn, player string) error {
	simulator, register := reprisev1.NewSimulatorClient(connection), reprisev1.NewRegisterClient(connection)
	created, err := register.CreatePlayer(ctx, &reprisev1.CreatePlayerRequest{
		RequestId: newID(),
		Player:    player,
		Game:      "idle",
		Now:       timestamppb.New(time.Now().Add(-5 * time.Minute)),
	})
	if err != nil {
		return err
	}
	honest, err := play(ctx, simulator, created.Head)
	if err != nil {
		return err
	}
	// It claims the same ore, with no command to mine it.
	forged := honest
	forged.log = nil

	for _, sent := range []upload{honest, forged} {
		verified, err := verify(ctx, simulator, created.Head.Save, sent)
		if err != nil {
			return err
		}
		fmt.Println("verified:", verified.Verdict)
		for _, field := range verified.Mismatches {
			fmt.Printf("  %s: claimed %s, really %s\n", field.Path, field.Claimed, field.Simulated)
		}
	}

	committed, err := commit(ctx, register, player, honest)
	if err != nil {
		return err
	}
	fmt.Println("committed:", committed.Outcome, committed.Verdict, "at counter", committed.Head.Counter)
	return nil
}

func main() {
	address := flag.String("server", "127.0.0.1:7420", "where the service listens")
	player := flag.String("player", "ada", "the player to create")
	flag.Parse()

	// These credentials reach only this machine. For another, use TLS and a token.
	connection, err := grpc.Dial(*address, grpc.WithTransportCredentials(local.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	if err := run(ctx, connection, *player); err != nil {
		log.Fatal(err)
	}
}
