package lab

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Sandbox runs programs with a home of their own, so that none finds the user's kubeconfig.
type Sandbox struct {
	T   T
	Dir string
	// Env has more variables for the programs.
	Env []string
}

// NewSandbox returns an empty one.
func NewSandbox(t T) Sandbox { return Sandbox{T: t, Dir: t.TempDir()} }

// Kubeconfig is the only one that the programs see.
func (s Sandbox) Kubeconfig() string { return filepath.Join(s.Dir, "kubeconfig") }

// Write saves a file and returns its path.
func (s Sandbox) Write(name, content string) string {
	s.T.Helper()
	path := filepath.Join(s.Dir, name)
	Must(s.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	return path
}

// Process is a program that the lab started.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr string
	done           chan struct{}
}

// Start runs a program in the background until it is stopped or the test ends.
func (s Sandbox) Start(stdin, program string, args ...string) *Process {
	s.T.Helper()
	out, err := os.CreateTemp(s.Dir, "out")
	Must(s.T, err)
	errOut, err := os.CreateTemp(s.Dir, "err")
	Must(s.T, err)
	p := &Process{exec.Command(Program(s.T, program), args...), out.Name(), errOut.Name(), make(chan struct{})} //nolint:noctx // It outlives the test's context, until its cleanup.
	p.cmd.Dir = s.Dir
	p.cmd.Stdin = strings.NewReader(stdin)
	p.cmd.Stdout, p.cmd.Stderr = out, errOut
	p.cmd.Env = append([]string{"HOME=" + s.Dir, "KUBECONFIG=" + s.Kubeconfig(), "PATH=" + os.Getenv("PATH"), "NO_COLOR=1"}, s.Env...)
	Must(s.T, errors.Join(p.cmd.Start(), out.Close(), errOut.Close()))
	go func() { _ = p.cmd.Wait(); close(p.done) }()
	s.T.Cleanup(func() {
		p.Kill()
		if strings.Contains(p.Stderr(), "DATA RACE") {
			s.T.Errorf("%s has a data race:\n%s", program, p.Stderr())
		}
	})
	return p
}

// Stdout returns the output so far.
func (p *Process) Stdout() string { data, _ := os.ReadFile(p.stdout); return string(data) }

// Stderr returns the error output so far.
func (p *Process) Stderr() string { data, _ := os.ReadFile(p.stderr); return string(data) }

// PID identifies the process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal does nothing to a process that has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill ends the process at once.
func (p *Process) Kill() { p.Signal(syscall.SIGKILL); <-p.done }

// Ended reports whether the process has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Text is all output.
func (r Result) Text() string { return r.Stdout + r.Stderr }

// Wait returns once the process has exited.
func (p *Process) Wait() Result {
	<-p.done
	return Result{p.Stdout(), p.Stderr(), p.cmd.ProcessState.ExitCode()}
}

// Try runs a program that may fail.
func (s Sandbox) Try(program string, args ...string) Result {
	s.T.Helper()
	return s.Start("", program, args...).Wait()
}

// Run returns the output of a program that must succeed.
func (s Sandbox) Run(program string, args ...string) string {
	s.T.Helper()
	return s.Pipe("", program, args...)
}

// Pipe is Run with standard input.
func (s Sandbox) Pipe(stdin, program string, args ...string) string {
	s.T.Helper()
	result := s.Start(stdin, program, args...).Wait()
	if result.Status != 0 {
		s.T.Fatalf("%s %s: status %d\n%s", program, strings.Join(args, " "), result.Status, result.Text())
	}
	return result.Stdout
}

func tail(text string, lines int) string {
	all := slices.Collect(bytes.Lines([]byte(text)))
	return string(bytes.Join(all[max(0, len(all)-lines):], nil))
}
