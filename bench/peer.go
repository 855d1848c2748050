package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
)

// peer runs a script of bench/peers, which reads JSON and prints its figures by name.
func (b *bench) peer(ctx context.Context, script string, input any) (figures map[string]figure, err error) {
	text, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, b.Python, "-B", filepath.Join("bench", "peers", script))
	var log bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(text), &log
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &log)
	}
	return figures, json.Unmarshal(output, &figures)
}
