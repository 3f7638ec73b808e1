package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/terminal"
	"github.com/statute-dev/statute/policies"
)

// configFlag binds --config, and returns what reads it.
func configFlag(cmd *cobra.Command) func() (*policies.Config, error) {
	path := cmd.Flags().String("config", "", "config file, Helm values file or the chart's ConfigMap; - for standard input")
	return func() (*policies.Config, error) { return input.ReadConfig(*path, cmd.InOrStdin()) }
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
	if c.value = strings.ToLower(value); !slices.Contains(c.allowed, c.value) {
		return fmt.Errorf("want one of %s", strings.Join(c.allowed, ", "))
	}
	return nil
}

func outputFlag(cmd *cobra.Command, more ...string) *string {
	return choiceFlag(cmd, "output", "o", "format", append([]string{"text", "json"}, more...)...)
}

func needPaths(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("give at least one path, or - for standard input; see `%s --help`", cmd.CommandPath())
	}
	if path, _ := cmd.Flags().GetString("config"); path == input.Stdin && slices.Contains(args, input.Stdin) {
		return errors.New("standard input cannot be both the config and the input")
	}
	return nil
}

// kubectlFlags binds the flags by which kubectl finds a cluster.
func kubectlFlags(cmd *cobra.Command) *genericclioptions.ConfigFlags {
	flags := genericclioptions.NewConfigFlags(true)
	flags.AddFlags(cmd.Flags())
	return flags
}

func restConfig(flags *genericclioptions.ConfigFlags) (*rest.Config, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	// With nothing configured, client-go falls back to whatever listens on a local port.
	if config.Host == clientcmd.ClusterDefaults.Server && *flags.APIServer == "" {
		if raw, err := flags.ToRawKubeConfigLoader().RawConfig(); err != nil || raw.CurrentContext == "" && *flags.Context == "" {
			return nil, errors.New("no cluster is configured; give --kubeconfig or --context, or set KUBECONFIG")
		}
	}
	config.UserAgent = "statute/" + version()
	return config, nil
}

func connect(cmd *cobra.Command, flags *genericclioptions.ConfigFlags) (*cluster.Client, error) {
	config, err := restConfig(flags)
	if err != nil {
		return nil, err
	}
	config.WarningHandler = rest.NewWarningWriter(terminal.Writer{To: cmd.ErrOrStderr()}, rest.WarningWriterOptions{Deduplicate: true})
	return cluster.Connect(config)
}
