package score

import (
	"fmt"
	"math"
)

func init() {
	Register(&Signal{
		Name: "history", Meaning: "How often the code around it has changed", Order: 70, Needs: NeedsContexts,
		Features: []string{
			"known",        // there is a history; its weight keeps scores near the level that they have with none
			"churn",        // the log of how many commits changed a typical line of it, old ones counting less
			"fixes",        // the log of how many fixes changed it
			"file",         // the log of how many commits changed its file, for that file's length
			"folder",       // the log of the share of all commits that changed its folder
			"folder_fixes", // the log of how many fixes its folder had, for each file
		},
		Compute: computeHistory, Reason: historyReason,
	})
}

func computeHistory(facts *Facts) func(int, Setter) {
	const usualFileLines = 300
	return func(i int, set Setter) {
		context := facts.Contexts[facts.Candidates[i].Function]
		if context.AllCommits == 0 {
			return
		}
		set("known", 1)
		set("folder", math.Log(float64(1+context.FolderCommits)/float64(1+context.AllCommits)))
		// Tests and generated code change with all that they follow.
		if context.Role != "" {
			return
		}
		fileLength := 1 + float64(facts.functionOf(i).File.LineCount())/usualFileLines
		set("churn", math.Log1p(context.RecentChurn))
		set("fixes", math.Log1p(float64(context.Fixes)))
		set("file", math.Log1p(float64(context.FileCommits)/fileLength))
		set("folder_fixes", math.Log1p(context.FolderFixes))
	}
}

func historyReason(facts *Facts, candidate int) string {
	if context := facts.Contexts[facts.Candidates[candidate].Function]; context.Fixes > 1 && context.Role == "" {
		return fmt.Sprintf("%d earlier fixes changed lines in or next to this code", context.Fixes)
	}
	return ""
}
