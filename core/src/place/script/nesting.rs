//! How deep the syntax tree of some code could be. The parser recurses with no limit of its own, and
//! a stack overflow would end the whole service.

use full_moon::LuaVersion;
use full_moon::tokenizer::{InterpolatedStringKind, Lexer, LexerResult, Symbol, TokenType};

/// A bracket or a block.
#[derive(Default)]
struct Level {
    /// Operators in the expression so far. Each can add a level to the tree.
    operators: usize,
    /// Each `<` may open type arguments, which a comma does not end.
    angles: usize,
    /// `if` expressions that await their `else`. Unlike statements they have no `end`.
    conditionals: usize,
}

#[derive(Default)]
struct Gauge {
    outer: Vec<Level>,
    level: Level,
    depth: usize,
    after_operand: bool,
    in_expression: bool,
}

impl Gauge {
    fn open(&mut self) {
        self.outer.push(std::mem::take(&mut self.level));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.end_statement();
        if let Some(level) = self.outer.pop() {
            self.level = level;
            self.depth -= 1;
        }
    }

    fn operator(&mut self) {
        self.level.operators += 1;
        self.depth += 1;
    }

    fn end_expression(&mut self) {
        self.depth -= std::mem::take(&mut self.level.operators);
    }

    fn end_statement(&mut self) {
        self.end_expression();
        self.depth -= std::mem::take(&mut self.level.angles);
    }

    /// Returns whether the symbol ends an operand, and whether an expression must follow it.
    fn symbol(&mut self, symbol: Symbol) -> (bool, bool) {
        use Symbol::*;
        match symbol {
            LeftParen | LeftBrace | LeftBracket => self.open(),
            RightParen | RightBrace | RightBracket | End => {
                self.close();
                return (true, false);
            }
            Until => self.close(),
            If if self.in_expression => {
                self.level.conditionals += 1;
                self.operator();
            }
            If => {
                self.end_statement();
                self.open();
            }
            Do | Repeat | Function => {
                if !self.in_expression {
                    self.end_statement();
                }
                self.open();
                return (false, false);
            }
            Then | ElseIf if self.level.conditionals > 0 => {}
            Else if self.level.conditionals > 0 => self.level.conditionals -= 1,
            Then | Else | Semicolon | Local | Break | For => {
                self.end_statement();
                return (false, false);
            }
            ElseIf | While | Return | In => self.end_statement(),
            Comma | Equal => self.end_expression(),
            LessThan => {
                self.level.angles += 1;
                self.depth += 1;
            }
            True | False | Nil | Ellipsis | QuestionMark => return (true, false),
            Dot | Colon => return (false, false),
            // It may close a type, after which a statement can start.
            GreaterThan => {
                self.operator();
                return (false, false);
            }
            _ => self.operator(),
        }
        (false, true)
    }

    fn token(&mut self, token: &TokenType) {
        (self.after_operand, self.in_expression) = match token {
            TokenType::Symbol { symbol } => self.symbol(*symbol),
            TokenType::InterpolatedString { kind: InterpolatedStringKind::Begin, .. } => {
                self.open();
                (false, true)
            }
            TokenType::InterpolatedString { kind: InterpolatedStringKind::Middle, .. } => (false, true),
            TokenType::InterpolatedString { kind: InterpolatedStringKind::End, .. } => {
                self.close();
                (true, false)
            }
            TokenType::Identifier { .. } if self.after_operand => {
                self.end_statement();
                (true, false)
            }
            _ => (true, false),
        };
    }
}

/// At least the real depth, and for ordinary code not much more.
pub fn depth(source: &str) -> usize {
    let mut lexer = Lexer::new(source, LuaVersion::luau());
    let mut gauge = Gauge::default();
    let mut deepest = 0;
    while let Some(result) = lexer.consume() {
        if let LexerResult::Ok(token) | LexerResult::Recovered(token, _) = result {
            gauge.token(token.token_type());
            deepest = deepest.max(gauge.depth);
        }
    }
    deepest
}
