format: jb-book
root: chapters/00-introduction
parts:
  - caption: Chapters
    numbered: 2
    chapters:
      - file: chapters/01-histogram
      - file: chapters/02-naive-estimator
      - file: chapters/03-parzen-windows
      - file: chapters/04-multivariate
      - file: chapters/05-nearest-neighbours
      - file: chapters/06-fitting-pdfs
      - file: chapters/07-naive-bayes
      - file: chapters/08-credit-table
      - file: chapters/09-local-models
  - caption: Practice
    chapters:
      - file: chapters/run
      - file: chapters/practice
      - file: chapters/mock-exam
      - file: chapters/mock-exam-solutions
      - file: chapters/formula-sheet
  - caption: Appendices
    chapters:
      - file: chapters/a-fraud-example
      - file: chapters/b-common-slips
      - file: chapters/c-glossary
      - file: chapters/d-which-estimator
      - file: chapters/e-api
      - file: chapters/f-speed
      - file: chapters/g-data
      - file: chapters/h-bibliography
      - file: chapters/i-teachers
