//! What a statement can bind. A NULL keeps its type, since PostgreSQL prepares by type.

#[derive(Clone)]
pub enum Value {
    Text(Option<String>),
    Integer(Option<i64>),
    Flag(Option<bool>),
    Bytes(Option<Vec<u8>>),
    Texts(Option<Vec<String>>),
    Integers(Option<Vec<i64>>),
}

impl Value {
    pub fn emptied(&self) -> Self {
        match self {
            Self::Text(_) => Self::Text(None),
            Self::Integer(_) => Self::Integer(None),
            Self::Flag(_) => Self::Flag(None),
            Self::Bytes(_) => Self::Bytes(None),
            Self::Texts(_) => Self::Texts(None),
            Self::Integers(_) => Self::Integers(None),
        }
    }
}

pub trait Bind: Sized {
    fn value(this: Option<Self>) -> Value;
}

macro_rules! bind {
    ($($variant:ident: $($type:ty),+;)+) => {$($(
        impl Bind for $type {
            fn value(this: Option<Self>) -> Value {
                Value::$variant(this.map(Into::into))
            }
        }
    )+)+};
}

bind! {
    Text: String, &str;
    Integer: i64, u32;
    Flag: bool;
    Bytes: Vec<u8>, &[u8];
    Texts: Vec<String>;
    Integers: Vec<i64>;
}

impl<T: Bind> Bind for Option<T> {
    fn value(this: Option<Self>) -> Value {
        T::value(this.flatten())
    }
}

impl<T: Bind + Clone> Bind for &T {
    fn value(this: Option<Self>) -> Value {
        T::value(this.cloned())
    }
}
