package spectrigger_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/spectrigger"
)

func TestVendor(t *testing.T) {
	ruletest.Stored(t, spectrigger.Vendor(), ruletest.Cases{
		"a supported trigger is a hint":           {New: "spec: {restartAt: now}", Want: "hint"},
		"once it is listed, it is denied instead": {Rules: "specTrigger: {fields: [spec.restartAt]}", New: "spec: {restartAt: now}"},
	})
}
