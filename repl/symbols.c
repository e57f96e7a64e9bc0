// The characters that `\name` and Tab give, under their LaTeX names.
#include "repl/complete.h"

const char symbol_table[] =
    "\\alpha=α \\beta=β \\gamma=γ \\delta=δ \\zeta=ζ \\eta=η \\theta=θ \\iota=ι \\kappa=κ "
    "\\lambda=λ \\mu=μ \\nu=ν \\xi=ξ \\pi=π \\rho=ρ \\sigma=σ \\tau=τ \\upsilon=υ \\chi=χ "
    "\\psi=ψ \\omega=ω \\Gamma=Γ \\Delta=Δ \\Theta=Θ \\Lambda=Λ \\Xi=Ξ \\Pi=Π \\Sigma=Σ "
    "\\Upsilon=Υ \\Phi=Φ \\Psi=Ψ \\Omega=Ω \\epsilon=ϵ \\varepsilon=ε \\phi=ϕ \\varphi=φ "
    "\\vartheta=ϑ \\varsigma=ς \\euler=ℯ \\hbar=ħ \\ell=ℓ \\partial=∂ \\nabla=∇ \\infty=∞ "
    "\\sum=∑ \\prod=∏ \\int=∫ \\emptyset=∅ \\degree=° \\prime=′ \\sqrt=√ \\cbrt=∛ \\div=÷ "
    "\\times=× \\cdot=⋅ \\circ=∘ \\pm=± \\mp=∓ \\xor=⊻ \\nand=⊼ \\nor=⊽ \\neg=¬ \\wedge=∧ "
    "\\vee=∨ \\oplus=⊕ \\ominus=⊖ \\otimes=⊗ \\odot=⊙ \\star=⋆ \\cup=∪ \\cap=∩ \\approx=≈ "
    "\\napprox=≉ \\equiv=≡ \\nequiv=≢ \\ne=≠ \\le=≤ \\leq=≤ \\ge=≥ \\geq=≥ \\in=∈ \\notin=∉ "
    "\\ni=∋ \\nni=∌ \\subset=⊂ \\supset=⊃ \\subseteq=⊆ \\supseteq=⊇ \\nsubseteq=⊈ \\propto=∝ "
    "\\to=→ \\rightarrow=→ \\leftarrow=← \\mapsto=↦ \\bbR=ℝ \\bbN=ℕ \\bbZ=ℤ \\bbC=ℂ "
    "\\hat=\u0302 \\tilde=\u0303 \\bar=\u0304 \\dot=\u0307 \\ddot=\u0308 \\vec=\u20d7 \\_0=₀ "
    "\\_1=₁ \\_2=₂ \\_3=₃ \\_4=₄ \\_5=₅ \\_6=₆ \\_7=₇ \\_8=₈ \\_9=₉ \\_+=₊ \\_-=₋ \\_a=ₐ "
    "\\_e=ₑ \\_h=ₕ \\_i=ᵢ \\_j=ⱼ \\_k=ₖ \\_l=ₗ \\_m=ₘ \\_n=ₙ \\_o=ₒ \\_p=ₚ \\_r=ᵣ \\_s=ₛ "
    "\\_t=ₜ \\_u=ᵤ \\_v=ᵥ \\_x=ₓ \\^0=⁰ \\^1=¹ \\^2=² \\^3=³ \\^4=⁴ \\^5=⁵ \\^6=⁶ \\^7=⁷ "
    "\\^8=⁸ \\^9=⁹ \\^+=⁺ \\^-=⁻ \\^i=ⁱ \\^j=ʲ \\^k=ᵏ \\^n=ⁿ \\^T=ᵀ "
    "\\^a=ᵃ \\^b=ᵇ \\^c=ᶜ \\^d=ᵈ \\^e=ᵉ \\^h=ʰ \\^l=ˡ \\^m=ᵐ \\^p=ᵖ \\^s=ˢ \\^t=ᵗ \\^x=ˣ \\^y=ʸ "
    "\\^H=ᴴ \\^(=⁽ \\^)=⁾ \\varrho=ϱ \\varpi=ϖ \\varkappa=ϰ \\omicron=ο \\neq=≠ \\fourthroot=∜ "
    "\\pprime=″ ";
