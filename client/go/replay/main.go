// Replay plays the actions on stdin under a seed, and prints their rewards: replay TASK SEED.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"bandit-arena/agent/arena"
	pb "bandit-arena/agent/arenapb"
)

type script struct{}

func (script) Act(contexts *pb.Contexts) *pb.Act {
	actions := make([]uint32, contexts.Count)
	for round := range actions {
		if _, err := fmt.Scan(&actions[round]); err != nil {
			log.Fatal("reading an action: ", err)
		}
	}
	return &pb.Act{Actions: actions}
}

func (script) Learn(rewards []float64) {
	for _, reward := range rewards {
		fmt.Println(reward)
	}
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: replay TASK SEED < ACTIONS")
	}
	seed, err := strconv.ParseUint(os.Args[2], 10, 64)
	if err != nil {
		log.Fatal(err)
	}
	start := &pb.Start{Task: os.Args[1], Agent: "replay", BatchSize: 64, Seed: &seed}
	if _, err := arena.Play(context.Background(), start, func(*pb.TaskSpec) arena.Agent { return script{} }); err != nil {
		log.Fatal(err)
	}
}
