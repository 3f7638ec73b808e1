package reconcilerequest

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// Shorter numbers are counters, and longer ones are not in seconds.
	epochPattern = `^([1-9][0-9]{8,9})(\.[0-9]+)?$`
	// RFC 3339, or the text of Go's time.Time with its zone name and monotonic reading.
	clockPattern = `^([0-9]{4}-[0-9]{2}-[0-9]{2})[Tt ]([0-9]{2}:[0-9]{2}:[0-9]{2})(\.[0-9]+)?` +
		`(?:([Zz]|[+-][0-9]{2}:[0-9]{2})| ([+-][0-9]{4}) [A-Za-z0-9+-]+(?: m=[+-][0-9.]+)?)$`
	normalPattern = `^[0-9-]{10}T[0-9:.]+Z$`
	maxTimeLength = 100
)

var (
	epochTime = regexp.MustCompile(epochPattern)
	clockTime = regexp.MustCompile(clockPattern)
)

// normalTime rewrites a time as RFC 3339 in UTC and leaves other text alone.
// The fraction stays digit for digit, because it is what tells two requests apart.
func normalTime(value string) string {
	if len(value) > maxTimeLength {
		return value
	}
	var at time.Time
	var fraction string
	if m := epochTime.FindStringSubmatch(value); m != nil {
		seconds, _ := strconv.ParseInt(m[1], 10, 64)
		at, fraction = time.Unix(seconds, 0), m[2]
	} else if m := clockTime.FindStringSubmatch(value); m != nil {
		zone := strings.ReplaceAll(strings.ToUpper(m[4]), ":", "") + m[5]
		var err error
		if at, err = time.Parse("2006-01-0215:04:05Z0700", m[1]+m[2]+zone); err != nil {
			return value
		}
		fraction = m[3]
	} else {
		return value
	}
	if year := at.UTC().Year(); year < 0 || year > 9999 {
		return value
	}
	return at.UTC().Format("2006-01-02T15:04:05") + fraction + "Z"
}
