/* Embeds page.html as the C string `html_page`. */
        .section .rodata
        .global html_page
        .type html_page, %object
html_page:
        .incbin PAGE_PATH
        .byte 0
        .size html_page, . - html_page

        .section .note.GNU-stack, "", %progbits
