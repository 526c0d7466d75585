package sdk

// Kind is a plugin's job. A host leaves alone, and reports, a plugin of a kind that it does not know.
type Kind string

// LanguageKind is a plugin that outlines, aggregates or edits source text.
const LanguageKind Kind = "language"

// ManifestFile is the name of the manifest in a plugin's folder.
const ManifestFile = "plugin.json"

// Manifest tells the host what a plugin is for, without loading its module.
type Manifest struct {
	Contract int  `json:"contract"`
	Kind     Kind `json:"kind"`
	// Name is a lower-case letter, then up to 39 more, digits, hyphens or underscores.
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Module is the name of a file beside the manifest: WebAssembly, plain or under zstd.
	Module string `json:"module"`
	// SHA256 pins that file, in hexadecimal. Installing fills it in where it is left out.
	SHA256 string `json:"sha256,omitempty"`
	Ops    []Op   `json:"ops"`

	// Language is what reports call the files that this plugin outlines. It is spelt like Name.
	Language string `json:"language,omitempty"`
	// Files are patterns, as for path.Match, for a file's name without its folder, in any letter case.
	Files []string `json:"files,omitempty"`
	// ScriptFiles are patterns too, for files of markup whose <script> elements hold the language. The plugin gets their
	// text with the rest blanked out.
	ScriptFiles []string `json:"script_files,omitempty"`
	// Reductions are those that OpAggregate takes. They are offered for every language.
	Reductions []Reduction `json:"reductions,omitempty"`
	// Example is a short, correct text with a function in it, for the conformance suite.
	Example string `json:"example,omitempty"`
	// Templates give edits that add a check.
	Templates Templates `json:"templates,omitzero"`
	// TemplatesFrom names a built-in plugin whose templates it takes, in place of its own.
	TemplatesFrom string `json:"templates_from,omitempty"`

	Conventions
}
