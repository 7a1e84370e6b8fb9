" Rulewright rules. Where two items start at one place, the later one wins.
if exists('b:current_syntax')
  finish
endif

syntax match rulewrightType /\<\u\w*\%( name\>\)\?/
syntax match rulewrightNumber /\<\d\+\>/
syntax match rulewrightConstant /\<\%(\%(box\|game_over\|no\|nothing\|players\|yes\)\|it\|p\d\d\?\)\>/
syntax match rulewrightFunction /\<\h\w*\ze(/
syntax match rulewrightBuiltIn /\<\%(abs\|all\|any\|cell\|count\|empty\|first\|last\|line\|max\|min\|mod\|neighbors\|neighbours\|players_after\|position\|reach\|reverse\|roll\|sqrt\|sum\|top\|unique\)\ze(/
syntax match rulewrightKeyword /\<\%(after\|and\|as\|asking\|before\|by\|cannot\|choose\|chooses\|counting\|declining\|each\|else\|for\|from\|gives\|has\|highest\|if\|in\|is\|keeping\|knows\|labelled\|lowest\|may\|measuring\|not\|of\|or\|quietly\|saying\|skipping\|sorted\|then\|times\|to\|toward\|until\|when\|where\|while\|with\)\>/
syntax match rulewrightKeyword /\<\%(\%(at once\|dice show\|face down\|face up\|if able\|if possible\|or else\|take turns\|total of\)\|instead of\|list of\|up to\|each player\)\>/
syntax match rulewrightKeyword /\%(\d \)\@2<=\%(players\|player\|decisions\)\>/
syntax match rulewrightKeyword /\<\%(at\|radius\|over\|do\|assume\)\ze \+[[:alnum:]("]/
syntax match rulewrightKeyword /\%(^\s\+\|:\s\+\)\@<=\%(\%(add\|answer\|cancel\|do\|draw\|elif\|end\|expect\|give\|let\|move\|option\|put\|remove\|repeat\|reveal\|say\|set\|shuffle\|step\|subtract\)\|state\|zone\)\>\%(\.\|:\s*\S\|\s*=\)\@!/
syntax match rulewrightDeclaration /^\%(\%(add\|change\|move\|remove\|replace\|set\)\s\+\%(to\s\+\)\?\)\?\%(\%(ability\|aim\|allow\|choices\|credit\|define\|event\|example\|forbid\|game\|grid\|include\|kind\|language\|limit\|measure\|modifier\|notice\|phase\|picture\|pieces\|prefer\|require\|rounds\|rule\|seats\|setting\|state\|trigger\|variant\|zone\)\|attribute\|option\|part\|step\)\>\|^set\>/
syntax match rulewrightMember /\.\w\+/

syntax match rulewrightPlaceholder /{\h[^{}]*}/ contained
syntax region rulewrightString start=/"/ skip=/\\"/ end=/"\|$/ contains=rulewrightPlaceholder,@Spell
syntax region rulewrightString start=/[“„]/ end=/["“”]\|$/ contains=rulewrightPlaceholder,@Spell
syntax match rulewrightComment /#.*/ contains=@Spell
syntax match rulewrightProse /^\s*>.*/ contains=rulewrightPlaceholder,@Spell
syntax match rulewrightBar /\\\@1<!|/ contained
syntax match rulewrightRow /^\s*|.*/ contains=rulewrightBar,rulewrightNumber

highlight default link rulewrightBar Delimiter
highlight default link rulewrightBuiltIn Special
highlight default link rulewrightComment Comment
highlight default link rulewrightConstant Constant
highlight default link rulewrightDeclaration Statement
highlight default link rulewrightFunction Function
highlight default link rulewrightKeyword Keyword
highlight default link rulewrightNumber Number
highlight default link rulewrightPlaceholder Special
highlight default link rulewrightProse String
highlight default link rulewrightString String
highlight default link rulewrightType Type

let b:current_syntax = 'rulewright'
