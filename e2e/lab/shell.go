package lab

import (
	"os"
	"path/filepath"
)

// Shell starts a command line as a user types it, with statute and the pinned tools first on PATH.
// Standard error is mixed into the output, as in a terminal.
func (s Sandbox) Shell(command string) *Process {
	s.T.Helper()
	const script = `PATH=$1:$2:$PATH; exec 2>&1; eval "$3"`
	return s.Start("", "/bin/sh", "-c", script, "sh", Root(s.T, "bin"), Root(s.T, ".tools", "bin"), command)
}

// LinkExamples lets commands name the folders examples and charts, as they would in the checkout.
func (s Sandbox) LinkExamples() {
	s.T.Helper()
	for _, folder := range []string{"examples", "charts"} {
		Must(s.T, os.Symlink(Root(s.T, folder), filepath.Join(s.Dir, folder)))
	}
}
