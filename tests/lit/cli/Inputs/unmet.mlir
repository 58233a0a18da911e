func.return
// -----
// expected-warning @below {{expects parent op}}
func.return
// -----
// expected-errror {{misspelt}}
// expected-note @+1 {single}
// expected-error-re {{open {{[a-z]+}}
// expected-error-re {{{{(}}}}
// expected-error @bellow {{misplaced}}
// expected-error {{half closed}
