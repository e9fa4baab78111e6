package playwright

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

var (
	lacksFFmpeg  = source.Regexp(`(?i)executable doesn't exist at .*ffmpeg|requires ffmpeg`)
	lacksBrowser = source.Regexp(`(?i)executable doesn't exist|distribution .* is not found`)
	busyPort     = source.Regexp(`(\S+) is already used, make sure|EADDRINUSE: address already in use (\S+)`)
	serverError  = source.Regexp(`(?im)^\[WebServer\] (.*(?:error\b.*:|not found).*)`)
)

// setupError says so if no test had a chance to pass, for a reason that the user can remove.
func (out output) setupError() error {
	if refused := out.Of("refused"); len(refused) > 0 {
		return remoteTarget(refused[0].Host)
	}
	var messages strings.Builder
	for _, e := range out.Events {
		for _, failure := range e.Errors {
			messages.WriteString(failure.Message + "\n")
		}
	}
	switch text := messages.String(); {
	case lacksFFmpeg().MatchString(text):
		return errors.New("the test records a video, and Playwright's ffmpeg is not installed: run `npx playwright install ffmpeg`")
	case lacksBrowser().MatchString(text):
		return errors.New("the browser is not installed: run `npx playwright install`, or name a Chromium with `--chromium`")
	case out.Has("error") && busyPort().MatchString(text+out.log):
		address := busyPort().FindStringSubmatch(text + out.log)
		return fmt.Errorf("the port of the web server, `%s`, is busy: stop what listens there, or set `reuseExistingServer`", address[1]+address[2])
	}
	return nil
}

func remoteTarget(host string) error {
	return fmt.Errorf("the target `%s` is not on this machine, and the test's writes would reach it for real: "+
		"pass `--allow-remote` if that is safe", host)
}

func (s *Session) notes(events Events) (notes []string) {
	for _, e := range events.Of("stopped") {
		notes = append(notes, fmt.Sprintf("Writes to `%s` were stopped. If the test needs them, pass `--allow-host %[1]s`.", s.Clean(e.Host)))
	}
	if events.Has("spare-chromium") {
		notes = append(notes, fmt.Sprintf("The project's browser is not installed, so `%s` ran the test.", spareChromium()))
	}
	return slices.Compact(notes)
}

// startError says why the app did not come up. Playwright's own message gives only the server's exit code.
func (out output) startError() error {
	why := out.firstError()
	if said := serverError().FindStringSubmatch(out.log); said != nil && strings.Contains(why, "config.webServer") {
		why += ". The server said: " + firstLine(said[1])
	}
	return fmt.Errorf("the app or its setup failed: %s", why)
}

// firstError gives the first line of the first thing that went wrong.
func (out output) firstError() string {
	for _, e := range out.Events {
		if len(e.Errors) > 0 {
			return firstLine(e.Errors[0].Message)
		}
	}
	return firstLine(out.log)
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSuffix(strings.TrimPrefix(line, "Error: "), ".")
}
