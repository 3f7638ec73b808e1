package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/config"
)

// configFlag is --config.
type configFlag struct {
	cmd  *cobra.Command
	path string
	// settings reads once, since the path may be standard input.
	settings func() (input.Settings, error)
}

func newConfigFlag(cmd *cobra.Command) *configFlag {
	f := &configFlag{cmd: cmd}
	f.settings = sync.OnceValues(func() (input.Settings, error) { return input.ReadSettings(f.path, cmd.InOrStdin()) })
	cmd.Flags().StringVar(&f.path, "config", "", "config file, Helm values file or the chart's ConfigMap; - for standard input")
	return f
}

// read gives the default rules if there is no flag.
func (f *configFlag) read() (*config.Config, error) {
	settings, err := f.settings()
	return settings.Config, err
}

// finder connects, and reads kinds by the installed config if there is no flag. The presets then stand in for the policies that it lacks.
func (f *configFlag) finder(kubectl *genericclioptions.ConfigFlags) (*kind.Finder, error) {
	if _, err := f.settings(); err != nil {
		return nil, err
	}
	client, err := connect(f.cmd, kubectl)
	if err != nil {
		return nil, err
	}
	settings, err := f.readOrInstalled(client)
	if err != nil {
		return nil, err
	}
	if f.path == "" {
		settings.Config = settings.Config.WithPresets()
	}
	return &kind.Finder{Client: client, Config: settings.Config}, nil
}

// readOrInstalled gives the cluster's own settings if there is no flag, and says which those are.
func (f *configFlag) readOrInstalled(client *cluster.Client) (input.Settings, error) {
	if f.path != "" {
		return f.settings()
	}
	settings, name, err := client.Installed(f.cmd.Context())
	switch {
	case err != nil:
		return settings, err
	case name == "":
		notice(f.cmd, "Using the default rules, since no installed config can be read.")
		return f.settings()
	}
	notice(f.cmd, "Using the installed config %s, from the ConfigMap %s.", settings.Config.Hash, name)
	return settings, nil
}

// choice is a flag with a few values, of which the first is the default.
type choice struct {
	value   string
	allowed []string
}

func choiceFlag(cmd *cobra.Command, name, shorthand, usage string, allowed ...string) *string {
	c := &choice{allowed[0], allowed}
	cmd.Flags().VarP(c, name, shorthand, usage+": "+strings.Join(allowed, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return &c.value
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	c.value = strings.ToLower(value)
	if !slices.Contains(c.allowed, c.value) {
		return fmt.Errorf("want one of %s", strings.Join(c.allowed, ", "))
	}
	return nil
}

func outputFlag(cmd *cobra.Command, more ...string) *string {
	return choiceFlag(cmd, "output", "o", "format", append([]string{"text", "json"}, more...)...)
}

func namespaceFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("namespace", "n", "default", "namespace of the objects that state none")
}

func needPaths(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("give at least one path, or - for standard input; see `%s --help`", cmd.CommandPath())
	}
	return oneStdin(cmd, args)
}

func oneStdin(cmd *cobra.Command, paths []string) error {
	if path, _ := cmd.Flags().GetString("config"); path == input.Stdin && slices.Contains(paths, input.Stdin) {
		return errors.New("standard input cannot be both the config and the input")
	}
	return nil
}

// withTimeout takes 0 as for ever.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
}

// within gives up on work that takes no context, as kubectl's library for finding objects does.
func within(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return failure{fmt.Errorf("%w: the API server has not answered", context.Cause(ctx))}
}

// readProblems names what was passed over. Having found none of what the command needs is a problem too.
func readProblems(cmd *cobra.Command, manifests *input.Manifests, found int, what string) error {
	for _, file := range manifests.PassedOver {
		notice(cmd, "passed over %v", file)
	}
	if found == 0 && manifests.Problems == nil {
		return fmt.Errorf("the input has no %s", what)
	}
	return input.Join(manifests.Problems)
}
