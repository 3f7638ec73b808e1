package main

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

var update = flag.Bool("update", false, "rewrite the output that the scripts expect")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"statute": main}) }

// TestScripts runs testdata/script, where "exits N COMMAND" is exec with an exact status, and $SAMPLES is testdata.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(samples, "script"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", samples)
			return nil
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("status %d, want %s", status, args[0])
	}
}

type result struct {
	Stdout, Stderr string
	Status         int
}

// statute runs a command in this process, for the inputs that a script cannot spell.
func statute(t testing.TB, stdin io.Reader, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), append([]string{"statute"}, args...), genericiooptions.IOStreams{In: stdin, Out: &stdout, ErrOut: &stderr})
	return result{stdout.String(), stderr.String(), status}
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAFailedWriteIsStatus2(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	for _, command := range []string{"version", "config", "lint testdata/manifests.yaml", "report testdata/decisions.jsonl", "readiness testdata/manifests.yaml"} {
		var stderr bytes.Buffer
		status := run(t.Context(), strings.Fields("statute "+command), genericiooptions.IOStreams{Out: closed, ErrOut: &stderr})
		if status != 2 || !strings.Contains(stderr.String(), "the output is incomplete") {
			t.Errorf("%s: status %d: %s", command, status, &stderr)
		}
	}
}
