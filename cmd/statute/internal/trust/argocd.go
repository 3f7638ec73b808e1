package trust

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/health/export"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/text"
)

// maxScript is the most that a ConfigMap holds.
const maxScript = 1 << 20

//go:embed argocd-kinds.txt
var argoKinds string

// ArgoCD prints health checks.
type ArgoCD struct {
	*Exporter
	// Scripts is a copy of Argo CD's resource_customizations, or empty.
	Scripts string
	// Replaces is true if the kinds were asked for by name, and so get a check in place of Argo CD's own.
	Replaces bool

	paths []string
}

// Patch returns a kustomize patch of argocd-cm.
func (a *ArgoCD) Patch(ctx context.Context, crds []config.Resource) (_ string, err error) {
	if a.paths, err = a.findScripts(); err != nil {
		return "", err
	}
	var data strings.Builder
	for _, c := range a.candidates(ctx, crds) {
		script, err := a.scriptOf(ctx, c)
		if err != nil {
			return "", err
		}
		if script == "" {
			continue
		}
		key := c.Group + "_" + c.Kind
		fmt.Fprintf(&data, "  %s: |\n", text.Plain("resource.customizations.health."+key))
		for line := range strings.Lines(script) {
			data.WriteString(strings.TrimRight("    "+line, " \t\n") + "\n")
		}
		// Argo CD's own scripts have the libraries.
		if export.NeedsOpenLibs(script) || a.theirScript(c) != "" {
			fmt.Fprintf(&data, "  %s: \"true\"\n", text.Plain("resource.customizations.useOpenLibs."+key))
		}
	}
	document := "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n" + data.String()
	if data.Len() == 0 {
		// A null would delete all keys.
		document = strings.TrimSuffix(document, "\n") + " {}\n"
	}
	return a.finish("--argocd", "List it under patches in the kustomization that installs Argo CD.", document), nil
}

// scriptOf is empty for a kind that is left out.
func (a *ArgoCD) scriptOf(ctx context.Context, c candidate) (string, error) {
	kind := c.Group + "/" + c.Kind
	builtIn := glob.New(strings.Split(strings.TrimSpace(argoKinds), "\n")[1:]...)
	hasOne := a.theirScript(c) != "" || a.Scripts == "" && builtIn.Match(kind)

	switch {
	case kind == "argoproj.io/Application" && !a.Replaces:
		a.leaveOut(c, "a script for Argo CD's own kind would replace yours")
	case a.theirScript(c) != "":
		return a.guarded(ctx, c)
	case hasOne && !a.Replaces:
		a.leaveOut(c, "Argo CD has its own scripts, which --argocd-scripts can guard")
	case !a.isKnown(c):
	case hasOne:
		return c.check.ArgoCD("Suspended"), a.nameHeld(ctx, c, isAnyObject)
	default:
		return c.check.ArgoCD("Healthy"), a.nameHeld(ctx, c, isAnyObject)
	}
	return "", nil
}

// isAnyObject stands for Argo CD, which passes each object of a kind that it has no script for.
func isAnyObject(map[string]any) bool { return true }

func (a *ArgoCD) guarded(ctx context.Context, c candidate) (string, error) {
	theirs, err := readScript(filepath.Join(a.Scripts, a.theirScript(c)))
	if err != nil {
		return "", err
	}
	script := c.check.Guard(theirs)
	if script == "" {
		a.leaveOut(c, "Argo CD has its own scripts, and they give no generation for a guard to test")
		return "", nil
	}
	isStale := func(object map[string]any) bool { return c.check.Reader.Read(object).State == health.Stale }
	return script, a.nameHeld(ctx, c, isStale)
}

func (a *ArgoCD) theirScript(c candidate) string {
	return scriptFor(c.Group+"/"+c.Kind, a.paths)
}

func (a *ArgoCD) findScripts() ([]string, error) {
	if a.Scripts == "" {
		return nil, nil
	}
	paths, err := fs.Glob(os.DirFS(a.Scripts), "*/*/health.lua")
	if err == nil && paths == nil {
		err = fmt.Errorf("--argocd-scripts: %s has no GROUP/KIND/health.lua; give the folder resource_customizations of Argo CD's source", a.Scripts)
	}
	return paths, err
}

// scriptFor prefers a kind's own folder to one with Argo CD's wildcard, which is _.
func scriptFor(kind string, paths []string) string {
	wanted := kind + "/health.lua"
	if slices.Contains(paths, wanted) {
		return wanted
	}
	for _, path := range paths {
		if glob.New(strings.ReplaceAll(path, "_", "*")).Match(wanted) {
			return path
		}
	}
	return ""
}

func readScript(path string) (string, error) {
	var script []byte
	problem := input.Stream(path, nil, func(r io.Reader) (err error) {
		script, err = io.ReadAll(io.LimitReader(r, maxScript+1))
		switch {
		case len(script) > maxScript:
			return errors.New("is above the 1 MiB that a ConfigMap holds")
		case !input.IsText(script):
			return input.ErrEncoding
		case err == nil && len(bytes.TrimSpace(script)) == 0:
			return errors.New("is empty")
		}
		return err
	})
	if problem != nil {
		return "", problem
	}
	// A block of YAML can hold no other control character.
	return terminal.Lines(strings.NewReplacer("\r\n", "\n", "\t", "  ").Replace(string(script))), nil
}
