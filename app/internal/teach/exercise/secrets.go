package exercise

import "regexp"

var (
	// knownSecret matches private keys, and tokens whose issuers mark them.
	knownSecret = regexp.MustCompile(
		`-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File|\bAKIA[0-9A-Z]{16}\b|\bAIza[\w-]{35}|` +
			`\b(gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk_live_|sk-ant-|sk-proj-|` +
			`pypi-AgE)[\w-]{20,}|\b(hf|npm)_[A-Za-z0-9]{30,}`,
	)
	// passwordInAddress takes no variable, such as ${TOKEN}, for a password.
	passwordInAddress = regexp.MustCompile(`://[^\s/:@"']+:[^\s/@"'${<]+@`)
	secretInCode      = regexp.MustCompile(
		secretSetting + `["']?\s*[:=]\s*["'][^\s"'${<]{4,}["']|(token|key)["']?\s*[:=]\s*["'][\w/+=-]{24,}["']`,
	)
	secretInData = regexp.MustCompile(secretSetting + `["']?[ \t]*[:=>][ \t]*["']?[^\s"'${<]{4,}`)
)

const secretSetting = `(?i)(password|passwd|secret|(secret|api|access|private)[_-]?key|(auth|access|api)[_-]?token)`

// mayHoldSecret judges a file that the tests are not known to run.
func mayHoldSecret(name, text string, kind reason) bool {
	if knownSecret.MatchString(text) {
		return true
	}
	switch kind {
	case readme:
		return false
	case buildFile:
		return passwordInAddress.MatchString(text)
	case shownTests:
		return matchesAny(secretNames, name)
	case ownSource:
		return matchesAny(secretNames, name) || passwordInAddress.MatchString(text) || secretInCode.MatchString(text)
	}
	return matchesAny(secretNames, name) || passwordInAddress.MatchString(text) || secretInData.MatchString(text)
}
