" Rulewright rules. Where two items start at one place, the later one wins.
if exists('b:current_syntax')
  finish
endif

syntax match rulewrightType /\<\u\w*\%( name\>\)\?/
syntax match rulewrightNumber /\<\d\+\>/
syntax match rulewrightConstant /\<\%(\%(box\|game_over\|next_player\|no\|nothing\|players\|turn_order\|yes\)\|it\|p\d\d\?\)\>/
syntax match rulewrightFunction /\<\h\w*\ze(/
syntax match rulewrightBuiltIn /\<\%(abs\|ahead\|all\|any\|cell\|count\|distance\|empty\|first\|fits\|joined\|last\|line\|longest_trail\|max\|min\|mod\|neighbors\|neighbours\|players_after\|position\|reach\|region\|regions\|reverse\|roll\|sides\|sqrt\|sum\|top\|touching\|unique\)\ze(/
syntax match rulewrightKeyword /\<\%(after\|and\|as\|asking\|before\|by\|cannot\|choose\|chooses\|column\|corners\|counting\|declining\|each\|edges\|else\|figure\|for\|from\|gains\|gives\|has\|highest\|if\|ignore\|in\|into\|is\|keeping\|knows\|labelled\|long\|lowest\|mark\|matching\|may\|measuring\|not\|of\|offers\|on\|or\|pays\|playing\|plays\|priorities\|quietly\|saying\|scores\|secretly\|sheet\|skipping\|sorted\|then\|times\|to\|together\|toward\|until\|when\|where\|while\|with\)\>/
syntax match rulewrightKeyword /\<\%(\%(at once\|can pay\|dice show\|drops out\|face down\|face up\|goes next\|if able\|if possible\|misses a turn\|or else\|reverse turns\|take turns\|total of\)\|instead of\|list of\|up to\|each player\)\>/
syntax match rulewrightKeyword /\%(\d \)\@2<=\%(players\|player\|decisions\)\>/
syntax match rulewrightKeyword /\<\%(at\|radius\|over\|do\|assume\)\ze \+[[:alnum:]("]/
syntax match rulewrightKeyword /\%(^\s\+\|:\s\+\)\@<=\%(\%(add\|answer\|cancel\|do\|draw\|elif\|end\|expect\|give\|let\|move\|option\|put\|remove\|repeat\|reveal\|say\|set\|shuffle\|step\|subtract\)\|state\|zone\)\>\%(\.\|:\s*\S\|\s*=\)\@!/
syntax match rulewrightDeclaration /^\%(\%(add\|change\|move\|remove\|replace\|set\)\s\+\%(to\s\+\)\?\)\?\%(\%(ability\|aim\|allow\|automa\|choices\|credit\|define\|display\|event\|example\|forbid\|game\|grid\|hex\|include\|kind\|language\|layout\|limit\|links\|look\|looks\|map\|measure\|modifier\|notice\|phase\|picture\|pieces\|prefer\|reaction\|require\|ring\|rounds\|rule\|seats\|setting\|state\|strategy\|team\|track\|trigger\|variant\|zone\)\|attribute\|option\|part\|step\)\>\|^set\>/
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
