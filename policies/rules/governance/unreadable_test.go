package governance_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/governance"
)

func TestUnreadable(t *testing.T) {
	remarks := ruletest.Case{}.Inspector(t).Unreadable(errors.New("forbidden"))
	if ruletest.Severities(governance.Unreadable().Name, remarks) != "warning" || !strings.Contains(remarks[0].Message, "forbidden") {
		t.Errorf("got %+v", remarks)
	}
}
