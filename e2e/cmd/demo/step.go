package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/statute-dev/statute/e2e/lab"
)

type demo struct {
	*lab.Release
	// seen has the log lines that belong to earlier steps.
	seen map[string]bool
}

func (d *demo) heading(text string) { fmt.Printf("\n# %s\n", text) }

func (d *demo) newLines() []string {
	if d.seen == nil {
		d.seen = map[string]bool{}
	}
	var lines []string
	for line := range strings.Lines(d.Log()) {
		if !d.seen[line] && strings.Contains(line, `"msg":"admission"`) {
			lines, d.seen[line] = append(lines, line), true
		}
	}
	return lines
}

// step runs kubectl, and checks its output, its status and the decision that it caused, if any.
func (d *demo) step(output, decision string, args ...string) {
	d.newLines()
	words := slices.Clone(args)
	for i, word := range words {
		if strings.ContainsAny(word, `{" `) {
			words[i] = "'" + word + "'"
		}
	}
	result := d.Try("kubectl", args...)
	// A line is written before its response is sent.
	lines := d.newLines()
	fmt.Printf("$ kubectl %s\n%s", strings.Join(words, " "), result.Text())
	for _, line := range lines {
		fmt.Print("log: ", line)
	}
	switch {
	case !strings.Contains(result.Text(), output):
		d.T.Fatalf("the output lacks %q", output)
	case (result.Status != 0) != (decision == "denied"):
		d.T.Fatalf("kubectl exited with %d", result.Status)
	case decision == "" && lines != nil:
		d.T.Fatalf("this should have left no log line")
	case decision != "" && (len(lines) != 1 || !strings.Contains(lines[0], `"decision":"`+decision+`"`)):
		d.T.Fatalf("this should have left one log line, with the decision %q", decision)
	}
}

func (d *demo) follow() {
	for ; d.T.Context().Err() == nil; time.Sleep(200 * time.Millisecond) {
		fmt.Print(strings.Join(d.newLines(), ""))
	}
}
