//! The choices that the lowering leaves to its user. All give the same results.

/// How a call of a virtual procedure finds it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Dispatch {
    /// By the operator SEND, in a table that has a row for each class.
    #[default]
    Operator,
    /// In the same table, by ordinary operators.
    Table,
    /// In one table with a column for every virtual procedure, whose rows are shifted to fill each other's gaps.
    Displacement,
    /// Each call remembers its last class and procedure, and looks in the table only for another class.
    Cache,
}

/// How a throw finds its handler.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Unwind {
    /// By looking up each return address in a table. Entering a try statement costs nothing.
    #[default]
    Table,
    /// In the dynamic chain, where each try statement links its handler on entry.
    Chain,
}

/// How a procedure that is a value keeps the variables around it. A front end decides by this what to put in the tree.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Closures {
    /// By a link to the frame that has them, which is on the heap and has a link to the frame around it.
    #[default]
    Linked,
    /// By copies of just those that it uses.
    Flat,
}

/// One of each choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// For virtual calls.
    pub dispatch: Dispatch,
    /// For try statements.
    pub unwind: Unwind,
    /// For Scheme's procedures.
    pub closures: Closures,
    /// Whether a virtual call is made directly where the classes leave only one procedure that it could be.
    pub devirtualise: bool,
    /// Whether the program has its heap collected before every allocation.
    pub collect_eagerly: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            dispatch: Dispatch::default(),
            unwind: Unwind::default(),
            closures: Closures::default(),
            devirtualise: true,
            collect_eagerly: false,
        }
    }
}
