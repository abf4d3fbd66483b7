title: Nonparametric Density Estimation and Naive Bayes
author: the nplearn contributors
copyright: "2027"

# The site shows the stored outputs, which the tests compare with a fresh run.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [chapters/references.bib]

# chapters/_ext/site_repository.py has these links, in place of the theme's buttons.
repository:
  url: ""
launch_buttons:
  binderhub_url: ""

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx-mathjax-offline]
  local_extensions:
    site_api: chapters/_ext
    site_bibliography: chapters/_ext
    site_calculator: chapters/_ext
    site_citations: chapters/_ext
    site_coding: chapters/_ext
    site_downloads: chapters/_ext
    site_editions: chapters/_ext
    site_korean_glossary: chapters/_ext
    site_korean_theme: chapters/_ext
    site_maths: chapters/_ext
    site_notebooks: chapters/_ext
    site_pdf: chapters/_ext
    site_practice: chapters/_ext
    site_repository: chapters/_ext
    site_scope: chapters/_ext
    site_search: chapters/_ext
    site_sections: chapters/_ext
    site_theme: chapters/_ext
    site_translation: chapters/_tools  # Beside the tools whose code it shares.
  config:
    language: en
    include_patterns: ["chapters/*.ipynb", "chapters/*.md"]
    templates_path: [chapters/_templates]
    html_static_path: [chapters/_static]
    html_css_files: [book.css]
    html_js_files: [[book.js, {defer: defer}]]
    html_favicon: chapters/_static/icon.svg
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []  # With the theme's default here, a phone's menu button does nothing.
      home_page_in_toc: true
      use_fullscreen_button: false
      show_toc_level: 1
      logo: {text: Nonparametric Density Estimation and Naive Bayes}
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format: {figure: Figure %s.}
    bibtex_reference_style: round
    bibtex_default_style: plain
    copybutton_prompt_text: '>>> |\.\.\. '  # An example is copied without its output.
    copybutton_prompt_is_regexp: true
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_custom_sections: [[Attributes, params_style]]  # Allows "width_, origin_" on one line.
    napoleon_use_rtype: false
