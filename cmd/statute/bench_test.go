package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// tenTimes reports how many times as long a command takes on ten times the input.
func tenTimes(b *testing.B, count int, item func(int) string, args ...string) {
	run := func(count int) time.Duration {
		var text bytes.Buffer
		for i := range count {
			text.WriteString(item(i))
		}
		start := time.Now()
		if got := statute(b, &text, args...); got.Status != 1 {
			b.Fatalf("status %d: %s", got.Status, got.Stderr)
		}
		return time.Since(start)
	}
	var small, large time.Duration
	for b.Loop() {
		// Equal work on both sides gives each an equal share of the garbage collector.
		for range 10 {
			small += run(count)
		}
		large += run(10 * count)
	}
	b.ReportMetric(10*float64(large)/float64(small), "times")
}

func BenchmarkLintOnTenTimesTheInput(b *testing.B) {
	tenTimes(b, 2000, func(i int) string {
		return fmt.Sprintf("---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w%d}\nspec:\n  reconcileAt: now\n  dependsOn: [{name: w%d}]\n", i, i+1)
	}, "lint", "-")
}

// decision is the costliest kind of line: short, and one that must be remembered.
func decision(i int) string {
	return fmt.Sprintf(`{"ts":%q,"msg":"admission","config":"3f2a9c1b","uid":"%036d","phase":"validating","operation":"UPDATE","dryRun":false,`+
		`"user":"operator","fieldManager":"m","group":"example.com","version":"v1","resource":"widgets","subresource":"status","namespace":"shop",`+
		`"name":"w%[2]d","decision":"denied","findings":[{"policy":"shop","check":"observed-generation/missing","path":"status","action":"deny",`+
		`"advisory":false,"message":"text"}],"edits":[]}`+"\n", time.Unix(1767225600+int64(i), 0).UTC().Format(time.RFC3339), i)
}

func BenchmarkReportOnTenTimesTheInput(b *testing.B) { tenTimes(b, 20_000, decision, "report") }

// BenchmarkReportOnAGigabyte runs a process of its own, and reads its peak from Linux before the input ends and until it exits.
func BenchmarkReportOnAGigabyte(b *testing.B) {
	for b.Loop() {
		command := exec.CommandContext(b.Context(), "statute", "report")
		stdin, err := command.StdinPipe()
		if err = errors.Join(err, command.Start()); err != nil {
			b.Fatal(err)
		}
		buffered := bufio.NewWriter(stdin)
		for i, written := 0, 0; written < 1e9; i++ {
			n, err := buffered.WriteString(decision(i))
			if err != nil {
				b.Fatal(err)
			}
			written += n
		}
		_ = errors.Join(buffered.Flush(), stdin.Close())
		for peak := peakMiB(command.Process.Pid); peak > 0; peak = peakMiB(command.Process.Pid) {
			b.ReportMetric(peak, "peak-MiB")
			time.Sleep(5 * time.Millisecond)
		}
		_ = command.Wait()
		if command.ProcessState.ExitCode() != 1 {
			b.Fatal(command.ProcessState)
		}
	}
}

// peakMiB is 0 once the process has exited.
func peakMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes / 1024
}
