package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config [FILE]",
		Short:   "Check a config, and print it with presets and defaults expanded",
		Args:    cobra.MaximumNArgs(1),
		Example: "  statute config values.yaml\n  diff <(statute config old.yaml) <(statute config new.yaml)",
	}
	flag, format := newConfigFlag(cmd), outputFlag(cmd, "yaml")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && flag.path != "" {
			return errors.New("give either FILE or --config")
		} else if len(args) == 1 {
			flag.path = args[0]
		}
		config, err := flag.read()
		if err != nil {
			return err
		}
		for _, remark := range config.CheckDeadlines() {
			notice(cmd, "warning: %s: %s", remark.Check, remark.Message)
		}
		if *format == "json" {
			return terminal.JSON(cmd.OutOrStdout()).Encode(config)
		}
		data, err := json.Marshal(config)
		if err == nil {
			data, err = yaml.JSONToYAML([]byte(terminal.Line(string(data))))
		}
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "# config %s\n%s", config.Hash, data)
		}
		return err
	}
	return cmd
}
