//! What is known of a subexpression before there is a case.

use cel::common::types::Kind;

#[derive(Clone, Copy)]
pub struct Traits {
    /// `Dyn` if it is not known.
    pub kind: Kind,
    pub money: bool,
    pub varies: bool,
    /// It reads `command` or `file`.
    pub part: bool,
    /// It reads what can be narrowed to one part.
    pub wide: bool,
    /// It reads what may be very large.
    pub bulky: bool,
    /// The place in the scope of the outermost loop variable that it reads.
    pub outermost: usize,
}

impl Traits {
    pub fn constant(kind: Kind) -> Self {
        Self {
            kind,
            money: false,
            varies: false,
            part: false,
            wide: false,
            bulky: false,
            outermost: usize::MAX,
        }
    }

    pub fn unknown() -> Self {
        Self { varies: true, ..Self::constant(Kind::Dyn) }
    }

    pub fn from(kind: Kind, operands: &[Self]) -> Self {
        operands.iter().fold(Self::constant(kind), |all, one| Self {
            varies: all.varies || one.varies,
            part: all.part || one.part,
            wide: all.wide || one.wide,
            bulky: all.bulky || one.bulky,
            outermost: all.outermost.min(one.outermost),
            ..all
        })
    }
}
